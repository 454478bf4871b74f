// A threaded-code interpreter whose handlers tail-call each other. It adds up Collatz path lengths.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Op Op;
typedef uint64_t Handler(const Op *op, uint64_t *top, uint64_t accumulator);
struct Op { Handler *run; int operand; };

#define HANDLER(name) static uint64_t name(const Op *op, uint64_t *v, uint64_t a)
#define GO(next, value) __attribute__((musttail)) return (next)->run(next, v, value)

HANDLER(load) { GO(op + 1, v[op->operand]); }
HANDLER(store) { v[op->operand] = a; GO(op + 1, a); }
HANDLER(add) { GO(op + 1, a + op->operand); }
HANDLER(multiply) { GO(op + 1, a * op->operand); }
HANDLER(halve) { GO(op + 1, a >> 1); }
HANDLER(count) { v[op->operand]++; GO(op + 1, a); }
HANDLER(jump) { GO(op + op->operand, a); }
HANDLER(if_odd) { const Op *next = a & 1 ? op + op->operand : op + 1; GO(next, a); }
HANDLER(if_one) { const Op *next = a == 1 ? op + op->operand : op + 1; GO(next, a); }
HANDLER(stop) { return v[op->operand]; }

static const Op program[] = {
    {load, 0}, {if_one, 12}, {if_one, 8}, {count, 1}, {if_odd, 3}, {halve, 0}, {jump, -4},
    {multiply, 3}, {add, 1}, {jump, -7}, {load, 0}, {add, -1}, {jump, 2}, {stop, 1}, {store, 0}, {jump, -14},
};

int main(int count, char **arguments) {
  uint64_t variables[2] = {atoi(arguments[1]), 0};
  const Op *volatile start = program;
  printf("%llu\n", start->run(start, variables, 0));
}
