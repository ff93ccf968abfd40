// Evaluates a small stack program on each row of a column, as a query engine's filter does.
#version 460

layout(local_size_x = 64) in;
const int STACK_SIZE = 8;

// An instruction is a 3-bit operation under a signed immediate.
const int OP_PUSH = 0;
const int OP_INPUT = 1;
const int OP_SUBTRACT = 2;
const int OP_ADD = 3;
const int OP_MULTIPLY = 4;
const int OP_DIVIDE = 5;
const int OP_SKIP_IF_ZERO = 6;
const int OP_RETURN = 7;

layout(set = 0, binding = 0, std430) readonly buffer Program { int code[32]; };
layout(set = 0, binding = 1, std430) buffer Column { int rows[]; };

// A ring, so that no program can leave it.
int stack[STACK_SIZE] = int[](0, 0, 0, 0, 0, 0, 0, 0);
int top = 0;

void push(int value) { stack[++top & (STACK_SIZE - 1)] = value; }
int pop() { return stack[top-- & (STACK_SIZE - 1)]; }

int evaluate(int row) {
  int pc = 0;
  while (pc < code.length()) {
    int instruction = code[pc++];
    int immediate = instruction >> 3;
    switch (instruction & 7) {
      case OP_INPUT:
        immediate += row;
        // Falls through.
      case OP_PUSH:
        push(immediate);
        break;
      case OP_SUBTRACT:
        push(-pop());
        // Falls through.
      case OP_ADD:
        push(pop() + pop());
        break;
      case OP_MULTIPLY:
        push(pop() * pop());
        break;
      case OP_DIVIDE:
        if (immediate <= 0) {
          continue;
        }
        push(pop() / immediate);
        break;
      case OP_SKIP_IF_ZERO:
        pc += pop() == 0 ? immediate & 7 : 0;
        break;
      case OP_RETURN:
        return pop();
    }
  }
  return pop();
}

void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index < rows.length()) {
    rows[index] = evaluate(rows[index]);
  }
}
