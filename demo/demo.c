// Draws the Mandelbrot set with a small tree-walking interpreter, the kind of program that gains
// from a profile: nearly every call goes through a function pointer.
//
// Rebuild demo.wasm with:
//   clang --target=wasm32 -O2 -nostdlib -Wl,--no-entry,--strip-debug -o demo.wasm demo.c

#define EXPORT(name) __attribute__((export_name(name)))

typedef struct Node Node;
struct Node {
  double (*eval)(const Node *);
  const Node *left, *right;
  double *variable;
};

static double load(const Node *n) { return *n->variable; }
static double store(const Node *n) { return *n->variable = n->left->eval(n->left); }
static double add(const Node *n) { return n->left->eval(n->left) + n->right->eval(n->right); }
static double subtract(const Node *n) { return n->left->eval(n->left) - n->right->eval(n->right); }
static double multiply(const Node *n) { return n->left->eval(n->left) * n->right->eval(n->right); }
static double then(const Node *n) { return n->left->eval(n->left), n->right->eval(n->right); }

static double x, y, next, cx, cy;

#define OP(f, a, b) (&(const Node){f, a, b, 0})
#define GET(v) (&(const Node){load, 0, 0, &v})
#define SET(v, a) (&(const Node){store, a, 0, &v})
#define SQUARE(v) OP(multiply, GET(v), GET(v))

// z = z * z + c, and then the square of its distance from the origin.
static const Node *volatile step =
    OP(then, SET(next, OP(add, OP(subtract, SQUARE(x), SQUARE(y)), GET(cx))),
       OP(then, SET(y, OP(add, OP(multiply, OP(add, GET(x), GET(x)), GET(y)), GET(cy))),
          OP(then, SET(x, GET(next)), OP(add, SQUARE(x), SQUARE(y)))));

enum { WIDTH = 64, HEIGHT = 21 };
static char picture[HEIGHT][WIDTH + 1];

// Fills in the picture, and returns the number of steps taken.
EXPORT("draw") int draw(int limit) {
  int total = 0;
  for (int row = 0; row < HEIGHT; row++) {
    for (int column = 0; column < WIDTH; column++) {
      cx = -2.1 + 2.8 * column / WIDTH;
      cy = -1.15 + 2.3 * row / (HEIGHT - 1);
      x = y = 0;
      int steps = 0;
      while (steps < limit && step->eval(step) < 4) steps++;
      picture[row][column] = steps == limit ? '@' : "   ..::--==++**#"[steps < 15 ? steps : 15];
      total += steps;
    }
    picture[row][WIDTH] = '\n';
  }
  return total;
}

struct Buffer { const void *start; unsigned length; };
__attribute__((import_module("wasi_snapshot_preview1"), import_name("fd_write")))
int fd_write(int fd, const struct Buffer *buffers, int count, unsigned *written);

EXPORT("_start") void start(void) {
  draw(200);
  unsigned written;
  fd_write(1, &(struct Buffer){picture, sizeof picture}, 1, &written);
}
