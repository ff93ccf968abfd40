// What the parts of the parser share. Each parse_* function starts after its keyword, and leaves
// the end of its last line to the caller.
#ifndef BENCH_CHECK_AMBER_PARSER_H
#define BENCH_CHECK_AMBER_PARSER_H

#include "bench/check/amber/script.h"

struct parser {
  struct lexer lexer;
  const char *path;
  struct amber_script *script;
  size_t buffer_bytes; // so far
  size_t shader_bytes; // so far
  size_t commands_run; // so far, counting repeats
};

// The declarations of one kind.
struct scope {
  const char *kind;
  const void *items;
  size_t count;
  size_t item_size;
};

#define SCOPE(parser, kind)                                                                        \
  ((struct scope){#kind, (parser)->script->kind##s, (parser)->script->num_##kind##s,               \
                  sizeof *(parser)->script->kind##s})

// Reads a name that must be new to the scope.
struct word parse_new_name(struct lexer *lexer, struct scope scope);

// Reads a name that the scope must have, and gives its index, which is good only if lexer_ok.
uint32_t parse_name(struct lexer *lexer, struct scope scope);

// Reads a file name, and then that file, which lies beside the script unless the name is absolute.
void parse_file(struct parser *parser, bool as_text, struct bytes *contents);

void parse_buffer(struct parser *parser);
void parse_image(struct parser *parser);
void parse_sampler(struct parser *parser);
void parse_pipeline(struct parser *parser);
void parse_derived_pipeline(struct parser *parser);

// RUN, COPY, EXPECT or REPEAT, keyword and all. False if the statement is none of them.
bool parse_command(struct parser *parser);

#endif
