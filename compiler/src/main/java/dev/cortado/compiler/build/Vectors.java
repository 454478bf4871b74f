package dev.cortado.compiler.build;

import dev.cortado.compiler.ir.GraphBuilder;
import dev.cortado.compiler.ir.Helpers;
import dev.cortado.compiler.ir.Kind;
import dev.cortado.compiler.ir.Node;
import dev.cortado.compiler.ir.Op;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Holds vectors as scalar lanes while a graph is built, since the Vector API needs a JVM flag.
 *
 * <p>A vector keeps the lanes that it was computed in, and lanes of other shapes are derived when
 * asked for. So a chain of operations never packs, and unused lanes cost nothing. Between blocks
 * and routines a vector is two longs. Above its width, an 8- or 16-bit lane holds anything.
 */
final class Vectors {
  /** A vector's own shape, and its lanes in each shape so far. */
  private record Lanes(Shape own, Map<Shape, @Nullable Node[]> byShape) {}

  private final GraphBuilder g;

  /** Finds a vector again after a trip through variables. */
  private final Map<List<Node>, Node> byHalves = new HashMap<>();

  Vectors(GraphBuilder g) {
    this.g = g;
  }

  /** The vector with the given lanes. */
  Node of(Shape shape, IntFunction<Node> lane) {
    Node[] lanes = new Node[shape.lanes()];
    Arrays.setAll(lanes, lane);
    Map<Shape, @Nullable Node[]> byShape = new EnumMap<>(Shape.class);
    byShape.put(shape, lanes);
    return g.graph().node(Op.VECTOR, Kind.VOID, 0, new Lanes(shape, byShape), lanes);
  }

  Node map(Shape shape, Node vector, UnaryOperator<Node> operation) {
    return of(shape, i -> operation.apply(lane(vector, shape, i)));
  }

  Node zip(Shape shape, Node first, Node second, BinaryOperator<Node> operation) {
    return of(shape, i -> operation.apply(lane(first, shape, i), lane(second, shape, i)));
  }

  Node fromHalves(Node low, Node high) {
    Node known = byHalves.get(List.of(low, high));
    return known != null ? known : of(Shape.I64X2, half -> half == 0 ? low : high);
  }

  List<Node> halves(Node vector) {
    List<Node> halves = List.of(lane(vector, Shape.I64X2, 0), lane(vector, Shape.I64X2, 1));
    byHalves.put(halves, vector);
    return halves;
  }

  /** The integer shape in which all of the vectors are cheapest to get at. */
  static Shape commonShape(List<Node> vectors) {
    return Shape.ofIntegers(
        vectors.stream()
            .mapToInt(vector -> vector.member(Lanes.class).own().bits)
            .min()
            .orElseThrow());
  }

  Node lane(Node vector, Shape shape, int index) {
    Lanes lanes = vector.member(Lanes.class);
    @Nullable Node[] known =
        lanes.byShape().computeIfAbsent(shape, unused -> new Node[shape.lanes()]);
    Node lane = known[index];
    if (lane == null) {
      lane = derive(vector, lanes.own(), shape, index);
      known[index] = lane;
    }
    return lane;
  }

  private Node derive(Node vector, Shape own, Shape shape, int index) {
    if (!shape.kind.isInteger()) {
      return g.math(
          shape == Shape.F32X4 ? Helpers.BITS_FLOAT : Helpers.BITS_DOUBLE,
          lane(vector, shape.asIntegers(), index));
    }
    if (shape.bits == own.bits) {
      return g.math(
          own == Shape.F32X4 ? Helpers.FLOAT_BITS : Helpers.DOUBLE_BITS, lane(vector, own, index));
    }
    if (shape.bits < own.bits) {
      int perLane = own.bits / shape.bits;
      Node whole = lane(vector, own.asIntegers(), index / perLane);
      return g.narrow(g.binary(Op.SHIFT_RIGHT, whole, (long) (index % perLane) * shape.bits));
    }
    Shape half = Shape.ofIntegers(shape.bits / 2);
    Node low = extended(half, lane(vector, half, 2 * index), false);
    Node high = lane(vector, half, 2 * index + 1);
    return shape == Shape.I64X2
        ? g.binary(
            Op.OR, g.widen(low, false), g.binary(Op.SHIFT_LEFT, g.widen(high, true), half.bits))
        : g.binary(Op.OR, low, g.binary(Op.SHIFT_LEFT, high, half.bits));
  }

  /** A lane with the bits above its width made proper. */
  Node extended(Shape shape, Node lane, boolean signed) {
    if (!shape.isPacked()) {
      return lane;
    }
    return signed
        ? g.unary(shape == Shape.I8X16 ? Op.TO_BYTE : Op.TO_SHORT, Kind.INT, lane)
        : g.binary(Op.AND, lane, shape.mask());
  }

  /** A lane as the value of one twice as wide. */
  Node widened(Node vector, Shape shape, int index, boolean signed) {
    Node lane = lane(vector, shape, index);
    return shape.isPacked() ? extended(shape, lane, signed) : g.widen(lane, signed);
  }
}
