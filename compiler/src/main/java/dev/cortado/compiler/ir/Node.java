package dev.cortado.compiler.ir;

import static java.util.Objects.requireNonNull;

import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * An operation and its result. {@link Op} says what each field means for each operation.
 *
 * <p>Nodes keep no lists of their uses. A pass replaces one by leaving a forwarding pointer, which
 * users follow when they are next visited.
 */
public final class Node {
  public static final Node[] NO_INPUTS = {};

  public Op op;
  public final Kind kind;
  public Node[] inputs;
  public long value;
  public @Nullable Object member;

  /** Where a trap or a stack trace would place this node. */
  public @Nullable Site site;

  /** Unique in the graph, and dense over live nodes once they are numbered. */
  public int id;

  /** The block of a pinned or scheduled node. */
  public @Nullable Block block;

  /** The bits of an integer that may be one; those above its width are zero. */
  public long possibleBits;

  /** For a pass to tell the nodes it has seen; see {@link Graph#newMark}. */
  public int mark;

  private @Nullable Node replacement;

  Node(int id, Op op, Kind kind, long value, @Nullable Object member, Node[] inputs) {
    this.id = id;
    this.op = op;
    this.kind = kind;
    this.value = value;
    this.member = member;
    this.inputs = inputs;
    possibleBits = op == Op.CONSTANT ? value & kind.mask() : kind.mask();
  }

  /** Makes every user of this node use {@code other}. */
  public void replaceWith(Node other) {
    replacement = other;
  }

  /** Whether another node has taken this one's place. */
  public boolean isReplaced() {
    return replacement != null;
  }

  /** The node that stands for this one now. */
  public Node current() {
    Node last = this;
    while (last.replacement != null) {
      last = last.replacement;
    }
    for (Node node = this; node.replacement != null && node.replacement != last; ) {
      Node next = node.replacement;
      node.replacement = last;
      node = next;
    }
    return last;
  }

  /** An input as it stands now. */
  public Node input(int index) {
    Node input = inputs[index];
    if (input.replacement != null) {
      input = input.current();
      inputs[index] = input;
    }
    return input;
  }

  /** The member, which must be of the given class. */
  public <T> T member(Class<T> type) {
    return type.cast(requireNonNull(member));
  }

  /** The block of a pinned or scheduled node. */
  public Block block() {
    return requireNonNull(block);
  }

  /** The variable that a {@link Op#VARIABLE} reads or an {@link Op#ASSIGN} writes. */
  public int variable() {
    return (int) value;
  }

  /** Whether this is a constant. */
  public boolean isConstant() {
    return op == Op.CONSTANT;
  }

  /** Whether this is a constant with the given bits. */
  public boolean isConstant(long bits) {
    return op == Op.CONSTANT && value == bits;
  }

  /** Whether this is written out again at each use. */
  public boolean isLeaf() {
    return op.category() == Op.Category.LEAF;
  }

  /** Whether the scheduler places this node. */
  public boolean floats() {
    return op.category() == Op.Category.PURE;
  }

  /** Whether this integer is known not to be negative. */
  public boolean isNonNegative() {
    return possibleBits >>> (kind.bits() - 1) == 0;
  }

  /** Whether computing this again costs about as little as keeping it: one step from one value. */
  public boolean isCheap() {
    return switch (op) {
      case WIDEN, WIDEN_UNSIGNED, NARROW, TO_BYTE, TO_SHORT -> true;
      case ADD, AND, XOR, SHIFT_LEFT -> inputs[1].isConstant();
      default -> false;
    };
  }

  /** Calls {@code action} with each variable that a tree reads, in order. Trees are shallow. */
  public void forEachRead(IntConsumer action) {
    if (op == Op.VARIABLE) {
      action.accept(variable());
    }
    for (Node input : inputs) {
      input.forEachRead(action);
    }
  }

  @Override
  public String toString() {
    return "n" + id + ":" + op;
  }
}
