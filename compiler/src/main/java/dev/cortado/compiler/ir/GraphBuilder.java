package dev.cortado.compiler.ir;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds a graph block by block, with variables that {@link #finish} turns into SSA form. Until
 * then an edge may be added to any block, which is what lets jumps be threaded as code is read.
 */
public final class GraphBuilder {
  private final Graph graph;
  private final SsaConstruction ssa;
  private @Nullable Block current;
  private @Nullable Site site;
  private int function = Routine.GLUE;
  private int offset;
  private @Nullable Site caller;

  /**
   * The values of variables since the last merge, where {@code knownSince} is the current epoch.
   */
  private final List<@Nullable Node> known = new ArrayList<>();

  private final IntArrayList knownSince = new IntArrayList();
  private int epoch;

  /** Starts the entry block of a routine. */
  public GraphBuilder(Routine routine) {
    graph = new Graph(routine);
    ssa = new SsaConstruction(graph);
    begin(new Block());
  }

  /** The graph so far. */
  public Graph graph() {
    return graph;
  }

  /** Returns the graph in SSA form. */
  public Graph finish() {
    ssa.run();
    return graph;
  }

  /** Attributes what is built from now on to an instruction. */
  public void at(int function, int offset, @Nullable Site caller) {
    this.function = function;
    this.offset = offset;
    this.caller = caller;
    site = null;
  }

  /** The current instruction, or null in glue. */
  public @Nullable Site site() {
    if (site == null && function != Routine.GLUE) {
      site = new Site(function, offset, caller);
    }
    return site;
  }

  // Blocks

  /** Whether there is a block to append to. */
  public boolean isReachable() {
    return current != null;
  }

  /** The block being built. */
  public Block block() {
    return requireNonNull(current);
  }

  /** Continues in a block that any edge may lead to. */
  public void begin(Block block) {
    epoch++;
    continueIn(block);
  }

  /** Continues in a block whose only edge comes from the block just ended. */
  public void continueIn(Block block) {
    place(block);
    block.site = site();
    current = block;
  }

  /** Gives a block its place in the order. */
  public void place(Block block) {
    block.id = graph.blocks.size();
    graph.blocks.add(block);
  }

  /** Ends the block, and continues in a new one. */
  public void nextBlock() {
    Block next = new Block();
    jump(next);
    continueIn(next);
  }

  private Block end() {
    Block ended = block();
    current = null;
    return ended;
  }

  /** Ends the block with a jump. */
  public void jump(Block target) {
    graph.jump(end(), target);
  }

  /** Ends the block with a branch, whose weights may be null. */
  public void branch(
      Condition condition,
      Node left,
      Node right,
      Block then,
      Block otherwise,
      double @Nullable [] weights) {
    Block from = end();
    graph.branch(from, condition, left, right, then, otherwise);
    from.weights = then == otherwise ? null : weights;
    from.exit().site = site();
  }

  /** Ends the block with a switch; see {@link Graph#switchOn}. */
  public void switchOn(Node key, int[] keys, List<Block> targets, double @Nullable [] weights) {
    Block from = end();
    graph.switchOn(from, key, keys, targets, weights);
    from.exit().site = site();
  }

  /** Ends the block with {@link Op#CATCH}, {@link Op#RETURN} or {@link Op#THROW}. */
  public void exit(Op op, Node[] inputs, Block... successors) {
    Node exit = graph.node(op, Kind.VOID, inputs);
    exit.site = op == Op.THROW ? site() : null;
    end().end(exit, successors);
  }

  /** Returns a value, or nothing if it is null. */
  public void returns(@Nullable Node value) {
    exit(Op.RETURN, value == null || value.kind == Kind.VOID ? Node.NO_INPUTS : new Node[] {value});
  }

  /** Throws an exception or a trap. */
  public void throwing(Node throwable) {
    exit(Op.THROW, new Node[] {throwable});
  }

  // Variables

  /** Adds a variable, which reads as zero until it is written. */
  public int newVariable(Kind kind) {
    known.add(null);
    knownSince.add(0);
    return graph.newVariable(kind);
  }

  /** The value of a variable. */
  public Node read(int variable) {
    if (knownSince.getInt(variable) != epoch) {
      remember(variable, ssa.noteRead(block(), variable));
    }
    return requireNonNull(known.get(variable));
  }

  /** Writes a variable. */
  public void write(int variable, Node value) {
    remember(variable, value);
    ssa.noteWrite(block(), variable, value);
  }

  /** Writes a new variable at the end of an earlier block. */
  public void initialize(Block block, int variable, Node value) {
    ssa.noteWrite(block, variable, value);
  }

  private void remember(int variable, Node value) {
    known.set(variable, value);
    knownSince.set(variable, epoch);
  }

  // Pure nodes

  /** A constant of any kind; zero is also null. */
  public Node constant(Kind kind, long bits) {
    return graph.constant(kind, bits);
  }

  /** An int. */
  public Node i32(int value) {
    return constant(Kind.INT, value);
  }

  /** A long. */
  public Node i64(long value) {
    return constant(Kind.LONG, value);
  }

  /** A double. */
  public Node f64(double value) {
    return constant(Kind.DOUBLE, Double.doubleToRawLongBits(value));
  }

  /** The instance. */
  public Node instance() {
    return graph.instance();
  }

  /** An element of one of the instance's arrays, or with an index of -1 the array itself. */
  public Node instanceItem(JvmField field, int index) {
    return graph.node(Op.INSTANCE_ITEM, Kind.REFERENCE, index, field, Node.NO_INPUTS);
  }

  /** An operation whose result has the kind of its left operand. */
  public Node binary(Op op, Node left, Node right) {
    return graph.node(op, left.kind, left, right);
  }

  /** An operation with a constant on the right. */
  public Node binary(Op op, Node left, long right) {
    boolean isShift = op == Op.SHIFT_LEFT || op == Op.SHIFT_RIGHT || op == Op.SHIFT_RIGHT_UNSIGNED;
    return binary(op, left, constant(isShift ? Kind.INT : left.kind, right));
  }

  /** An operation on one value. */
  public Node unary(Op op, Kind result, Node operand) {
    return graph.node(op, result, operand);
  }

  /** The low half of a long, or an int as it is. */
  public Node narrow(Node integer) {
    return integer.kind == Kind.INT ? integer : unary(Op.NARROW, Kind.INT, integer);
  }

  /** An int as a long, or a long as it is. */
  public Node widen(Node integer, boolean signed) {
    return integer.kind == Kind.LONG
        ? integer
        : unary(signed ? Op.WIDEN : Op.WIDEN_UNSIGNED, Kind.LONG, integer);
  }

  /** One of two values, by a comparison. */
  public Node select(Condition condition, Node left, Node right, Node then, Node otherwise) {
    return graph.node(Op.SELECT, then.kind, 0, condition, left, right, then, otherwise);
  }

  /** A comparison, as 1 or 0. */
  public Node compare(Condition condition, Node left, Node right) {
    return select(condition, left, right, i32(1), i32(0));
  }

  /** A call of a pure function. */
  public Node math(JvmMethod method, Node... arguments) {
    return graph.node(Op.MATH, Kind.ofDescriptor(method.result()), 0, method, arguments);
  }

  // Pinned nodes

  /** Appends a node that cannot trap. */
  public Node pinned(Op op, Kind kind, long value, @Nullable Object member, Node... inputs) {
    return block().append(graph.node(op, kind, value, member, inputs));
  }

  /** Appends a node that a stack trace may show. */
  public Node traced(Op op, Kind kind, long value, Object member, Node... inputs) {
    Node node = pinned(op, kind, value, member, inputs);
    node.site = site();
    return node;
  }

  /** All of the routine's parameters. Call it once, first. */
  public List<Node> parameters() {
    List<Node> parameters = new ArrayList<>();
    for (Kind kind : graph.routine.parameters()) {
      parameters.add(pinned(Op.PARAMETER, kind, parameters.size(), null));
    }
    return parameters;
  }

  /** A call of a method that may do anything. */
  public Node invoke(JvmMethod method, Node... arguments) {
    return traced(Op.INVOKE, Kind.ofDescriptor(method.result()), 0, method, arguments);
  }

  /** A call of a method that may trap, and does nothing else. */
  public void guard(JvmMethod method, Node... arguments) {
    traced(Op.GUARD, Kind.VOID, 0, method, arguments);
  }

  /** A call of a routine, which gets the instance before the arguments. */
  public Node call(Routine routine, List<Node> arguments) {
    Node[] inputs = new Node[arguments.size() + 1];
    Arrays.setAll(inputs, i -> i == 0 ? instance() : arguments.get(i - 1));
    return traced(Op.CALL, routine.result(), 0, routine, inputs);
  }

  /** Reads a field. */
  public Node getField(JvmField field, Node object) {
    return pinned(Op.GET_FIELD, Kind.ofDescriptor(field.descriptor()), 0, field, object);
  }

  /** Writes a field. */
  public void setField(JvmField field, Node object, Node value) {
    pinned(Op.SET_FIELD, Kind.VOID, 0, field, object, value);
  }

  /** Reads an element of an array with the given descriptor. */
  public Node getElement(String type, Node array, Node index) {
    return pinned(Op.GET_ELEMENT, Kind.ofDescriptor(type.substring(1)), 0, type, array, index);
  }

  /** Writes an element of an array with the given descriptor. */
  public void setElement(String type, Node array, Node index, Node value) {
    pinned(Op.SET_ELEMENT, Kind.VOID, 0, type, array, index, value);
  }
}
