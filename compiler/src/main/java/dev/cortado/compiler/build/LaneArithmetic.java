package dev.cortado.compiler.build;

import dev.cortado.compiler.ir.Condition;
import dev.cortado.compiler.ir.GraphBuilder;
import dev.cortado.compiler.ir.Helpers;
import dev.cortado.compiler.ir.JvmMethod;
import dev.cortado.compiler.ir.Kind;
import dev.cortado.compiler.ir.Node;
import dev.cortado.compiler.ir.Op;
import java.util.List;
import java.util.function.UnaryOperator;

/** Vector arithmetic, lane by lane. Integer lanes never branch, as their outcomes seldom repeat. */
final class LaneArithmetic {
  private final GraphBuilder g;
  private final Vectors vectors;
  private final Operations scalar;

  LaneArithmetic(GraphBuilder g, Vectors vectors) {
    this.g = g;
    this.vectors = vectors;
    scalar = new Operations(g);
  }

  /** The result of an instruction, by its name without the shape. */
  Node compute(String name, Shape shape, List<Node> operands) {
    Node x = operands.get(0);
    Node y = operands.get(Math.min(1, operands.size() - 1));
    boolean signed = !name.endsWith("_u") && !name.endsWith("_u_zero");
    String stem = name.contains("_") ? name.substring(0, name.indexOf('_')) : name;
    Shape narrow = Shape.ofIntegers(shape.bits / 2);
    int first = name.contains("_high_") ? shape.lanes() : 0;
    return switch (stem) {
      case "all", "bitmask" -> reduce(stem.equals("all"), shape, x);
      case "extend" -> vectors.of(shape, i -> vectors.widened(x, narrow, first + i, signed));
      case "extmul" -> vectors.of(shape, i -> product(x, y, narrow, first + i, signed));
      case "extadd" ->
          vectors.of(
              shape,
              i ->
                  g.binary(
                      Op.ADD,
                      vectors.widened(x, narrow, 2 * i, signed),
                      vectors.widened(x, narrow, 2 * i + 1, signed)));
      case "dot" -> dot(shape, operands);
      case "narrow" ->
          vectors.of(
              shape,
              i -> {
                Shape wide = Shape.ofIntegers(2 * shape.bits);
                Node lane = vectors.lane(i < wide.lanes() ? x : y, wide, i % wide.lanes());
                return saturate(shape, vectors.extended(wide, lane, true), signed);
              });
      case "shl", "shr" -> {
        Node count = g.binary(Op.AND, y, shape.bits - 1);
        yield vectors.map(
            shape,
            x,
            lane ->
                scalar.binary(
                    name,
                    stem.equals("shl") ? lane : vectors.extended(shape, lane, signed),
                    count));
      }
      case "eq", "ne", "lt", "gt", "le", "ge" ->
          vectors.of(
              shape.asIntegers(),
              i ->
                  comparisonMask(
                      name, shape, vectors.lane(x, shape, i), vectors.lane(y, shape, i)));
      case "madd", "nmadd" -> {
        Node product =
            vectors.zip(
                shape,
                x,
                y,
                (a, b) ->
                    g.binary(
                        Op.MULTIPLY, stem.equals("madd") ? a : g.unary(Op.NEGATE, a.kind, a), b));
        yield vectors.zip(shape, product, operands.get(2), (a, b) -> g.binary(Op.ADD, a, b));
      }
      default -> {
        if (name.contains("32x4") || name.contains("64x2")) {
          yield convert(name, stem, shape, x, signed);
        }
        yield operands.size() == 1
            ? vectors.map(shape, x, lane -> unary(name, shape, lane))
            : vectors.zip(shape, x, y, (a, b) -> binary(name, shape, a, b, signed));
      }
    };
  }

  private Node convert(String name, String stem, Shape shape, Node x, boolean signed) {
    Shape source =
        name.contains("i32x4") ? Shape.I32X4 : name.contains("f32x4") ? Shape.F32X4 : Shape.F64X2;
    return vectors.of(
        shape,
        i -> {
          if (i >= source.lanes()) {
            return g.constant(shape.kind, 0);
          }
          Node lane = vectors.lane(x, source, i);
          return switch (stem) {
            case "trunc" -> scalar.truncateSaturating(Kind.INT, lane, signed);
            case "convert" -> scalar.toFloatingPoint(shape.kind, lane, signed);
            default -> scalar.changePrecision(shape.kind, lane);
          };
        });
  }

  private Node unary(String name, Shape shape, Node lane) {
    return scalar.unary(
        name, name.equals("neg") ? lane : vectors.extended(shape, lane, name.equals("abs")));
  }

  private Node binary(String name, Shape shape, Node a, Node b, boolean signed) {
    Node x = vectors.extended(shape, a, signed);
    Node y = vectors.extended(shape, b, signed);
    return switch (name) {
      case "add_sat_s", "add_sat_u" -> saturate(shape, g.binary(Op.ADD, x, y), signed);
      case "sub_sat_s", "sub_sat_u" -> saturate(shape, g.binary(Op.SUBTRACT, x, y), signed);
      case "avgr_u" -> g.binary(Op.SHIFT_RIGHT, g.binary(Op.ADD, g.binary(Op.ADD, x, y), 1), 1);
      case "q15mulr_sat_s", "q15mulr_s" ->
          saturate(
              shape,
              g.binary(Op.SHIFT_RIGHT, g.binary(Op.ADD, g.binary(Op.MULTIPLY, x, y), 0x4000), 15),
              true);
      case "min_s", "min_u", "max_s", "max_u" -> {
        int bias = signed || shape.isPacked() ? 0 : Integer.MIN_VALUE;
        JvmMethod extremum = name.startsWith("min") ? Helpers.MIN_INT : Helpers.MAX_INT;
        yield g.binary(
            Op.XOR, g.math(extremum, g.binary(Op.XOR, x, bias), g.binary(Op.XOR, y, bias)), bias);
      }
      case "pmin" -> g.select(Condition.LT, b, a, b, a);
      case "pmax" -> g.select(Condition.LT, a, b, b, a);
      default -> scalar.binary(name, a, b);
    };
  }

  private Node saturate(Shape shape, Node value, boolean signed) {
    int most = (int) (signed ? shape.mask() >>> 1 : shape.mask());
    return g.math(
        Helpers.MIN_INT,
        g.math(Helpers.MAX_INT, value, g.i32(signed ? -most - 1 : 0)),
        g.i32(most));
  }

  private Node product(Node x, Node y, Shape narrow, int index, boolean signed) {
    return g.binary(
        Op.MULTIPLY,
        vectors.widened(x, narrow, index, signed),
        vectors.widened(y, narrow, index, signed));
  }

  /** Sums the products of neighbouring lanes, on top of a third operand if there is one. */
  private Node dot(Shape shape, List<Node> operands) {
    boolean accumulates = operands.size() == 3;
    Shape narrow = accumulates ? Shape.I8X16 : Shape.ofIntegers(shape.bits / 2);
    int group = shape.bits / narrow.bits;
    return vectors.of(
        shape,
        i -> {
          Node sum = accumulates ? vectors.lane(operands.get(2), shape, i) : g.i32(0);
          for (int k = 0; k < group; k++) {
            sum =
                g.binary(
                    Op.ADD,
                    sum,
                    product(operands.get(0), operands.get(1), narrow, i * group + k, true));
          }
          return sum;
        });
  }

  /**
   * All ones if the comparison holds, else zero. For integers, that is the sign of a difference.
   */
  private Node comparisonMask(String name, Shape shape, Node a, Node b) {
    Kind kind = shape.asIntegers().kind;
    if (shape.kind != Kind.INT) {
      return scalar.compare(name, a, b, g.constant(kind, -1), g.constant(kind, 0));
    }
    Condition condition = Operations.conditionOf(name);
    boolean signed = name.endsWith("_s");
    UnaryOperator<Node> roomy =
        lane -> shape.isPacked() ? vectors.extended(shape, lane, signed) : g.widen(lane, signed);
    Node difference =
        switch (condition) {
          case EQ, NE -> g.binary(Op.ADD, roomy.apply(g.binary(Op.XOR, a, b)), -1);
          case LT, GE -> g.binary(Op.SUBTRACT, roomy.apply(a), roomy.apply(b));
          case GT, LE -> g.binary(Op.SUBTRACT, roomy.apply(b), roomy.apply(a));
        };
    Node mask = g.narrow(g.binary(Op.SHIFT_RIGHT, difference, difference.kind.bits() - 1));
    boolean inverted =
        condition == Condition.NE || condition == Condition.GE || condition == Condition.LE;
    return inverted ? g.binary(Op.XOR, mask, -1) : mask;
  }

  /** {@code all_true} or {@code bitmask}. */
  private Node reduce(boolean allTrue, Shape shape, Node vector) {
    // Both work on whole halves: a lane is zero if subtracting one sets its top bit anew.
    long lowBits = Long.divideUnsigned(-1, shape.mask());
    long topBits = lowBits << shape.bits - 1;
    Node result = g.i64(0);
    for (int half = 0; half < 2; half++) {
      Node bits = vectors.lane(vector, Shape.I64X2, half);
      Node part =
          allTrue
              ? g.binary(
                  Op.AND,
                  g.binary(
                      Op.AND, g.binary(Op.SUBTRACT, bits, lowBits), g.binary(Op.XOR, bits, -1)),
                  topBits)
              : g.binary(
                  Op.SHIFT_LEFT,
                  gatherTopBits(shape, g.binary(Op.AND, bits, topBits)),
                  (long) half * shape.lanes() / 2);
      result = g.binary(Op.OR, result, part);
    }
    return allTrue ? g.compare(Condition.EQ, result, g.i64(0)) : g.narrow(result);
  }

  /** One multiplication brings the top bits of all lanes together at the top of the long. */
  private Node gatherTopBits(Shape shape, Node topBits) {
    int lanes = shape.lanes() / 2;
    long multiplier = 0;
    for (int i = 0; i < lanes; i++) {
      multiplier |= 1L << i * (shape.bits - 1);
    }
    return g.binary(
        Op.SHIFT_RIGHT_UNSIGNED, g.binary(Op.MULTIPLY, topBits, multiplier), 64 - lanes);
  }
}
