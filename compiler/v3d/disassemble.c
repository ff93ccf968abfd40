// One word as text: the adder's operation, the multiplier's and the signals, each in its column.
#include "compiler/v3d/disassemble.h"

#include "compiler/v3d/word.h"

enum { MULTIPLIER_COLUMN = 30, SIGNAL_COLUMN = 60 };

static void put_destination(struct sn_text *text, uint32_t dst) {
  static const char ports[][8] = {
      [SN_V3D_NOWHERE] = "-",       [SN_V3D_TLB] = "tlb",       [SN_V3D_TLBU] = "tlbu",
      [SN_V3D_UNIFA] = "unifa",     [SN_V3D_TMUD] = "tmud",     [SN_V3D_TMUA] = "tmua",
      [SN_V3D_TMUAU] = "tmuau",     [SN_V3D_SYNCB] = "syncb",   [SN_V3D_TMUC] = "tmuc",
      [SN_V3D_TMUS] = "tmus",       [SN_V3D_TMUT] = "tmut",     [SN_V3D_TMUR] = "tmur",
      [SN_V3D_TMUI] = "tmui",       [SN_V3D_TMUB] = "tmub",     [SN_V3D_TMUDREF] = "tmudref",
      [SN_V3D_TMUOFF] = "tmuoff",   [SN_V3D_TMUSCM] = "tmuscm", [SN_V3D_TMUSF] = "tmusf",
      [SN_V3D_TMUSLOD] = "tmuslod",
  };
  if (dst < SN_V3D_MAGIC_DST)
    sn_text_printf(text, "rf%u", dst);
  else if (dst < SN_V3D_NO_DST)
    sn_text_printf(text, "r%u", dst - SN_V3D_MAGIC_DST);
  else
    sn_text_puts(text, ports[dst - SN_V3D_MAGIC_DST]);
}

static void put_source(struct sn_text *text, const struct sn_v3d_word *word, uint32_t mux,
                       uint32_t modifier) {
  uint32_t small = word->addresses[1];
  if (mux < SN_V3D_MUX_A)
    sn_text_printf(text, "r%u", mux);
  else if (mux == SN_V3D_MUX_A || !(word->signals & SN_V3D_SIGNAL_SMALL_IMMEDIATE))
    sn_text_printf(text, "rf%u", word->addresses[mux - SN_V3D_MUX_A]);
  else if (small < 32)
    sn_text_printf(text, "%d", (int)(small ^ 16) - 16);
  else
    sn_text_printf(text, "0x%08x", (small - 32 + 127 - 8) << 23);
  if (modifier)
    sn_text_puts(text, modifier == SN_ABSOLUTE       ? ".abs"
                       : modifier == SN_V3D_LOW_HALF ? ".l"
                                                     : ".h");
}

static void put_slot(struct sn_text *text, const struct sn_v3d_word *word,
                     const struct sn_v3d_slot *slot) {
  static const char conditions[][6] = {"", ".ifa", ".ifb", ".ifna", ".ifnb"};
  static const char effects[][7] = {"",       ".pushz", ".pushn", ".pushc", ".andz",  ".andnz",
                                    ".nornz", ".norz",  ".andn",  ".andnn", ".nornn", ".norn",
                                    ".andc",  ".andnc", ".nornc", ".norc"};
  if (slot->op == SN_V3D_NOP) {
    sn_text_puts(text, "nop");
    return;
  }
  sn_text_printf(text, "%s%s%s ", sn_v3d_op_name(slot->op), conditions[slot->write_if],
                 effects[slot->flag_effect]);
  bool has_dst = slot->op != SN_V3D_STVPM;
  if (has_dst)
    put_destination(text, slot->dst);
  for (uint32_t i = 0; i < sn_v3d_ops[slot->op].num_srcs; i++) {
    sn_text_puts(text, i || has_dst ? ", " : "");
    put_source(text, word, slot->muxes[i], slot->modifiers[i]);
  }
}

void sn_v3d_pad_to(struct sn_text *text, size_t size) {
  if (sn_text_size(text) < size)
    sn_text_printf(text, "%*s", (int)(size - sn_text_size(text)), "");
}

static void put_signals(struct sn_text *text, const struct sn_v3d_word *word) {
  static const struct {
    uint8_t signal;
    char name[11];
  } signals[] = {{SN_V3D_SIGNAL_THRSW, "thrsw"},       {SN_V3D_SIGNAL_LDVARY, "ldvary"},
                 {SN_V3D_SIGNAL_LDTMU, "ldtmu"},       {SN_V3D_SIGNAL_LDUNIF, "ldunif"},
                 {SN_V3D_SIGNAL_LDUNIFRF, "ldunifrf"}, {SN_V3D_SIGNAL_LDUNIFARF, "ldunifarf"},
                 {SN_V3D_SIGNAL_WRTMUC, "wrtmuc"}};
  for (uint32_t i = 0; i < SN_COUNT(signals); i++) {
    uint32_t signal = word->signals & signals[i].signal;
    if (signal)
      sn_text_printf(text, "; %s", signals[i].name);
    if (signal & SN_V3D_SIGNALS_WITH_DST) {
      sn_text_puts(text, ".");
      put_destination(text, word->signal_dst);
    }
  }
}

static void put_branch(struct sn_text *text, const struct sn_v3d_word *word) {
  static const char conditions[][7] = {[SN_V3D_BRANCH_ANY_A] = ".anya",
                                       [SN_V3D_BRANCH_ALL_NOT_A] = ".allna",
                                       [SN_V3D_BRANCH_ANY_NOT_A] = ".anyna",
                                       [SN_V3D_BRANCH_ALL_A] = ".alla"};
  static const char lanes[][2] = {
      [SN_V3D_ALL_LANES] = "", [SN_V3D_LIVE_LANES] = "p", [SN_V3D_LIVE_QUADS] = "q"};
  sn_text_printf(text, "bu%s%s  %d, r:unif", conditions[word->branch_if], lanes[word->lanes],
                 8 * word->distance);
}

bool sn_v3d_disassemble(uint64_t bits, struct sn_text *text) {
  struct sn_v3d_word word;
  if (!sn_v3d_decode(bits, &word))
    return false;
  if (word.branch_if) {
    put_branch(text, &word);
    return true;
  }
  size_t start = sn_text_size(text);
  put_slot(text, &word, &word.add);
  sn_v3d_pad_to(text, start + MULTIPLIER_COLUMN);
  sn_text_puts(text, "; ");
  put_slot(text, &word, &word.mul);
  if (word.signals & ~SN_V3D_SIGNAL_SMALL_IMMEDIATE) {
    sn_v3d_pad_to(text, start + SIGNAL_COLUMN);
    put_signals(text, &word);
  }
  return true;
}
