package dev.cortado.compiler.optimize;

import dev.cortado.compiler.ir.Access;
import dev.cortado.compiler.ir.Condition;
import dev.cortado.compiler.ir.Graph;
import dev.cortado.compiler.ir.Helpers;
import dev.cortado.compiler.ir.JvmMethod;
import dev.cortado.compiler.ir.Kind;
import dev.cortado.compiler.ir.Node;
import dev.cortado.compiler.ir.Op;
import java.util.Arrays;
import java.util.Collections;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;

/**
 * Local rewrites of one pure node whose inputs are already in their simplest form.
 *
 * <p>Floating-point arithmetic is left alone but for hiding identities from the JIT, as NaN and
 * signed zero break most of them.
 */
final class Rewrites {
  private static final long LOW_HALF = 0xFFFF_FFFFL;

  private final Graph graph;

  /** Brings a new node to its simplest form, and shares it. */
  private final UnaryOperator<Node> finish;

  Rewrites(Graph graph, UnaryOperator<Node> finish) {
    this.graph = graph;
    this.finish = finish;
  }

  /** Returns a simpler node, or the same one with its operands perhaps reordered. */
  Node rewrite(Node node) {
    return switch (node.op) {
      case ADD,
          SUBTRACT,
          MULTIPLY,
          DIVIDE,
          REMAINDER,
          AND,
          OR,
          XOR,
          SHIFT_LEFT,
          SHIFT_RIGHT,
          SHIFT_RIGHT_UNSIGNED ->
          node.kind.isInteger() ? binary(node) : floatIdentity(node);
      case WIDEN, WIDEN_UNSIGNED -> widen(node, node.inputs[0]);
      case NARROW -> narrow(node, node.inputs[0]);
      case TO_BYTE -> signExtend(node, node.inputs[0], 8);
      case TO_SHORT -> signExtend(node, node.inputs[0], 16);
      case SELECT -> select(node);
      case MATH -> math(node);
      default -> node;
    };
  }

  Node constant(Kind kind, long bits) {
    return finish.apply(graph.constant(kind, bits));
  }

  private Node make(Op op, Kind kind, Node... inputs) {
    return finish.apply(graph.node(op, kind, inputs));
  }

  private Node withConstant(Op op, Node left, long right) {
    return make(op, left.kind, left, constant(left.kind, right));
  }

  private Node binary(Node node) {
    if (node.op.isCommutative() && node.inputs[0].isConstant() && !node.inputs[1].isConstant()) {
      Collections.reverse(Arrays.asList(node.inputs));
    }
    Node left = node.inputs[0];
    Node right = node.inputs[1];
    if (!right.isConstant()) {
      // x - x = x ^ x = 0, and x & x = x | x = x
      return left != right
          ? node
          : node.op == Op.SUBTRACT || node.op == Op.XOR
              ? constant(node.kind, 0)
              : node.op == Op.AND || node.op == Op.OR ? left : node;
    }
    if (left.isConstant()) {
      return constant(node.kind, fold(node.op, node.kind, left.value, right.value));
    }
    if (node.op.isCommutative() && left.op == node.op && left.inputs[1].isConstant()) {
      // (x + a) + b = x + (a + b), and alike
      return withConstant(
          node.op, left.inputs[0], fold(node.op, node.kind, left.inputs[1].value, right.value));
    }
    return byConstant(node, left, right.value);
  }

  /** x * 1, x / 1, x - 0 and x + -0 quiet a signalling NaN, which the JIT would fold away. */
  private Node floatIdentity(Node node) {
    boolean isFloat = node.kind == Kind.FLOAT;
    double identity = node.op == Op.ADD ? -0.0 : node.op == Op.SUBTRACT ? 0.0 : 1.0;
    long bits =
        isFloat ? Float.floatToRawIntBits((float) identity) : Double.doubleToRawLongBits(identity);
    int other =
        node.inputs[1].isConstant(bits)
            ? 0
            : node.op.isCommutative() && node.inputs[0].isConstant(bits) ? 1 : -1;
    JvmMethod quiet = isFloat ? Helpers.QUIET_FLOAT : Helpers.QUIET_DOUBLE;
    return other < 0
        ? node
        : finish.apply(graph.node(Op.MATH, node.kind, 0, quiet, node.inputs[other]));
  }

  private Node byConstant(Node node, Node x, long c) {
    return switch (node.op) {
      case ADD -> c == 0 ? x : node;
      // x - c = x + -c
      case SUBTRACT -> withConstant(Op.ADD, x, -c);
      case MULTIPLY -> c == 0 ? node.inputs[1] : c == 1 ? x : node;
      case AND -> mask(node, x, c);
      case OR -> c == 0 ? x : node;
      // (p ? a : b) ^ c = p ? a ^ c : b ^ c
      case XOR ->
          c == 0 ? x : choosesConstants(x) ? mapChoices(x, x.kind, choice -> choice ^ c) : node;
      case SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED ->
          shift(node, x, (int) c & (x.kind.bits() - 1));
      default -> node;
    };
  }

  private Node mask(Node node, Node x, long c) {
    if ((x.possibleBits & ~c) == 0) {
      return x;
    }
    if ((x.possibleBits & c) == 0) {
      return constant(x.kind, 0);
    }
    Node low = withoutChangeAbove(x, 64 - Long.numberOfLeadingZeros(c));
    return low == x ? node : withConstant(Op.AND, low, c);
  }

  /** A simpler node with the same low bits: one that leaves out a mask or a sign extension. */
  static Node withoutChangeAbove(Node x, int bits) {
    boolean keepsLowBits =
        switch (x.op) {
          case TO_BYTE -> bits <= 8;
          case TO_SHORT -> bits <= 16;
          case AND ->
              x.inputs[1].isConstant() && Long.numberOfTrailingZeros(~x.inputs[1].value) >= bits;
          default -> false;
        };
    return keepsLowBits ? x.inputs[0] : x;
  }

  private Node shift(Node node, Node x, int count) {
    if (count == 0) {
      return x;
    }
    int kept = x.kind.bits() - count;
    // x << 24 >> 24 = (byte) x, and alike for a short
    if (node.op == Op.SHIFT_RIGHT
        && x.kind == Kind.INT
        && (kept == 8 || kept == 16)
        && x.op == Op.SHIFT_LEFT
        && x.inputs[1].isConstant(count)) {
      return make(kept == 8 ? Op.TO_BYTE : Op.TO_SHORT, Kind.INT, x.inputs[0]);
    }
    return node;
  }

  private static long fold(Op op, Kind kind, long left, long right) {
    int count = (int) right & (kind.bits() - 1);
    return switch (op) {
      case ADD -> left + right;
      case SUBTRACT -> left - right;
      case MULTIPLY -> left * right;
      case DIVIDE -> left / right;
      case REMAINDER -> left % right;
      case AND -> left & right;
      case OR -> left | right;
      case XOR -> left ^ right;
      case SHIFT_LEFT -> left << count;
      case SHIFT_RIGHT -> left >> count;
      case SHIFT_RIGHT_UNSIGNED -> (left & kind.mask()) >>> count;
      default -> throw new IllegalArgumentException(op.name());
    };
  }

  private Node widen(Node node, Node x) {
    boolean unsigned = node.op == Op.WIDEN_UNSIGNED;
    if (x.isConstant()) {
      return constant(Kind.LONG, unsigned ? x.value & LOW_HALF : x.value);
    }
    if (x.op == Op.NARROW && (unsigned || x.isNonNegative())) {
      // unsigned((int) x) = x & 0xFFFFFFFF
      return withConstant(Op.AND, x.inputs[0], LOW_HALF);
    }
    return unsigned && x.isNonNegative() ? make(Op.WIDEN, Kind.LONG, x) : node;
  }

  /** Go computes addresses as longs, so much of its arithmetic can be done in ints. */
  private Node narrow(Node node, Node x) {
    if (x.isConstant()) {
      return constant(Kind.INT, x.value);
    }
    if (isWidened(x)) {
      return x.inputs[0];
    }
    boolean distributes = x.op.isCommutative() || x.op == Op.SUBTRACT;
    // (int) (a + b) = (int) a + (int) b, where that saves a conversion or exposes an offset
    if (distributes
        && (x.inputs[1].isConstant() || isWidened(x.inputs[1]))
        && (isWidened(x.inputs[0]) || (x.op == Op.ADD && x.inputs[1].isConstant()))) {
      return make(
          x.op,
          Kind.INT,
          make(Op.NARROW, Kind.INT, x.inputs[0]),
          make(Op.NARROW, Kind.INT, x.inputs[1]));
    }
    return x.op == Op.AND && x.inputs[1].isConstant(LOW_HALF)
        ? make(Op.NARROW, Kind.INT, x.inputs[0])
        : node;
  }

  private static boolean isWidened(Node x) {
    return x.op == Op.WIDEN || x.op == Op.WIDEN_UNSIGNED;
  }

  private Node signExtend(Node node, Node x, int bits) {
    if (x.isConstant()) {
      return constant(Kind.INT, x.value << -bits >> -bits);
    }
    boolean isExtended =
        x.possibleBits >>> (bits - 1) == 0
            || x.op == Op.TO_BYTE
            || x.op == node.op
            || (x.op == Op.LOAD && x.member(Access.class).width().bytes * 8 <= bits);
    Node low = withoutChangeAbove(x, bits);
    return isExtended ? x : low == x ? node : make(node.op, Kind.INT, low);
  }

  private Node math(Node node) {
    JvmMethod method = node.member(JvmMethod.class);
    Node x = node.inputs[0];
    if (isBitCast(method)) {
      boolean undoes = x.op == Op.MATH && isBitCast(x.member(JvmMethod.class));
      return x.isConstant() ? constant(node.kind, x.value) : undoes ? x.inputs[0] : node;
    }
    return node;
  }

  private static boolean isBitCast(JvmMethod method) {
    return method.equals(Helpers.FLOAT_BITS)
        || method.equals(Helpers.BITS_FLOAT)
        || method.equals(Helpers.DOUBLE_BITS)
        || method.equals(Helpers.BITS_DOUBLE);
  }

  private Node select(Node node) {
    Outcome outcome = test(node);
    if (outcome == Outcome.REVERSED) {
      Collections.swap(Arrays.asList(node.inputs), 2, 3);
    }
    Node then = node.inputs[2];
    Node otherwise = node.inputs[3];
    if (outcome == Outcome.ALWAYS || outcome == Outcome.NEVER || then == otherwise) {
      return outcome == Outcome.NEVER ? otherwise : then;
    }
    Condition condition = node.member(Condition.class);
    boolean inOrder = node.inputs[0] == then && node.inputs[1] == otherwise;
    boolean crossed = node.inputs[0] == otherwise && node.inputs[1] == then;
    if (node.kind == Kind.INT && !condition.isEquality() && (inOrder || crossed)) {
      // a < b ? a : b = min(a, b), which the JIT makes without a branch
      boolean isMin = (condition == Condition.LT || condition == Condition.LE) == inOrder;
      return finish.apply(
          graph.node(
              Op.MATH, Kind.INT, 0, isMin ? Helpers.MIN_INT : Helpers.MAX_INT, then, otherwise));
    }
    return node;
  }

  /** What became of a test. */
  enum Outcome {
    ALWAYS,
    NEVER,
    KEPT,
    /** The node now tests the opposite, so its two outcomes must change places. */
    REVERSED
  }

  /** Simplifies, in place, the comparison of an {@link Op#IF} or an {@link Op#SELECT}. */
  Outcome test(Node node) {
    boolean reversed = false;
    while (true) {
      Condition condition = node.member(Condition.class);
      Node left = node.inputs[0];
      Node right = node.inputs[1];
      if (!left.kind.isInteger() && left.kind != Kind.REFERENCE) {
        break;
      } else if (left.isConstant() && right.isConstant()) {
        return condition.holds(left.value, right.value) != reversed
            ? Outcome.ALWAYS
            : Outcome.NEVER;
      } else if (left.isConstant()) {
        compare(node, condition.mirrored(), right, left);
      } else if (choosesConstants(left) && right.isConstant()) {
        // (p ? 1 : 0) != 0 = p
        boolean ifChosen = condition.holds(left.inputs[2].value, right.value);
        if (ifChosen == condition.holds(left.inputs[3].value, right.value)) {
          return ifChosen != reversed ? Outcome.ALWAYS : Outcome.NEVER;
        }
        reversed ^= !ifChosen;
        compare(node, left.member(Condition.class), left.inputs[0], left.inputs[1]);
      } else if (comparesAsInts(condition, left, right)) {
        compare(node, condition, left.inputs[0], make(Op.NARROW, Kind.INT, right));
      } else {
        break;
      }
    }
    return reversed ? Outcome.REVERSED : Outcome.KEPT;
  }

  private static boolean comparesAsInts(Condition condition, Node left, Node right) {
    if (left.op == Op.WIDEN) {
      return right.op == Op.WIDEN || right.isConstant(right.value << 32 >> 32);
    }
    return left.op == Op.WIDEN_UNSIGNED
        && condition.isEquality()
        && (right.op == Op.WIDEN_UNSIGNED || right.isConstant(right.value & LOW_HALF));
  }

  private static void compare(Node node, Condition condition, Node first, Node second) {
    node.member = condition;
    node.inputs[0] = first;
    node.inputs[1] = second;
  }

  private static boolean choosesConstants(Node x) {
    return x.op == Op.SELECT && x.inputs[2].isConstant() && x.inputs[3].isConstant();
  }

  private Node mapChoices(Node select, Kind kind, LongUnaryOperator map) {
    Node[] inputs = select.inputs.clone();
    inputs[2] = constant(kind, map.applyAsLong(inputs[2].value));
    inputs[3] = constant(kind, map.applyAsLong(inputs[3].value));
    return finish.apply(graph.node(Op.SELECT, kind, 0, select.member, inputs));
  }
}
