package dev.cortado.compiler.lower;

import dev.cortado.compiler.ir.Access;
import dev.cortado.compiler.ir.Block;
import dev.cortado.compiler.ir.Cases;
import dev.cortado.compiler.ir.Kind;
import dev.cortado.compiler.ir.Node;
import dev.cortado.compiler.ir.Op;

/** Estimates of bytecode size, for planning before there is any bytecode. */
public final class Sizes {
  /** A load or store of a variable outside the first four slots. */
  public static final int VARIABLE = 2;

  // What each adds to C2's count of inlined bytes. A VarHandle adds only 30, but also so many nodes
  // that about 55 of them reach NodeCountInliningCutoff, after which nothing more is inlined.
  private static final int INLINED_VAR_HANDLE = 80;
  private static final int INLINED_ACCESSOR = 13;
  private static final int INLINED_CHECK = 22;
  private static final int INLINED_HELPER = 20;

  private Sizes() {}

  /** The bytes of a node without its inputs. */
  public static int of(Node node) {
    return switch (node.op) {
      case CONSTANT ->
          node.value >= -1 && node.value <= (node.kind == Kind.INT ? 5 : 1)
              ? 1
              : node.kind == Kind.INT && node.value == (byte) node.value ? 2 : 3;
      case VARIABLE, ASSIGN, PARAMETER, PHI -> VARIABLE;
      case INSTANCE_ITEM, NEW -> 7;
      case WIDEN_UNSIGNED -> 5;
      case SELECT -> 9;
      case INSTANCE_OF, CALL, GOTO, NEW_ARRAY -> 3;
      case MATH, GUARD, INVOKE, GET_FIELD, SET_FIELD, GET_ELEMENT, SET_ELEMENT ->
          castsOperand(node) ? 6 : 3;
      case LOAD, STORE -> accessBytes(node);

      case IF -> 5;
      case SWITCH -> node.member(Cases.class).bytes();
      case CATCH -> 9;
      case THROW -> 4;
      default -> 1;
    };
  }

  private static boolean castsOperand(Node node) {
    return node.inputs.length > 0
        && node.inputs[0].kind == Kind.REFERENCE
        && node.inputs[0].op != Op.INSTANCE;
  }

  private static int accessBytes(Node node) {
    Access access = node.member(Access.class);
    int offset = node.value == 0 ? 0 : 3;
    return offset + (access.isDirect() ? 4 : 3);
  }

  /** The bytes of a tree. */
  public static int ofTree(Node tree) {
    int bytes = of(tree);
    for (Node input : tree.inputs) {
      bytes += ofTree(input);
    }
    return bytes;
  }

  /** The bytes of a block in tree form. */
  public static int ofBlock(Block block) {
    int bytes = ofTree(block.exit());
    for (Node statement : block.effects) {
      bytes += ofTree(statement);
    }
    return bytes;
  }

  /** The bytes of what the JIT must inline for a node to be fast. */
  public static int inlinedBy(Node node) {
    if (node.member instanceof Access access) {
      return (access.width() == Access.Width.BYTE ? 0 : INLINED_VAR_HANDLE)
          + (access.isDirect() ? 0 : INLINED_ACCESSOR)
          + (access.checked() ? INLINED_CHECK : 0);
    }
    return node.op == Op.GUARD || node.op == Op.INVOKE ? INLINED_HELPER : 0;
  }

  /** The same for a tree. */
  public static int inlinedByTree(Node tree) {
    int bytes = inlinedBy(tree);
    for (Node input : tree.inputs) {
      bytes += inlinedByTree(input);
    }
    return bytes;
  }
}
