package dev.cortado.compiler.ir;

/** What a {@link Node} does. Each comment gives the inputs, then the value and member if used. */
public enum Op {
  /** Value: the bits, sign-extended from an int or float. The one reference is null. */
  CONSTANT(Category.LEAF),
  /** The instance, which is the first parameter of every method. */
  INSTANCE(Category.LEAF),
  /** Member: a field of the instance that no call changes. Value: an index into it, or -1. */
  INSTANCE_ITEM(Category.LEAF),
  /** Value: the variable. Before SSA form, what it holds on entry to the block. */
  VARIABLE(Category.LEAF),

  ADD(Category.PURE),
  SUBTRACT(Category.PURE),
  MULTIPLY(Category.PURE),
  /** Of floats, or by a constant other than zero. */
  DIVIDE(Category.PURE),
  /** By a constant other than zero. */
  REMAINDER(Category.PURE),
  NEGATE(Category.PURE),
  AND(Category.PURE),
  OR(Category.PURE),
  XOR(Category.PURE),
  /** As for all shifts, the count is an int. */
  SHIFT_LEFT(Category.PURE),
  SHIFT_RIGHT(Category.PURE),
  SHIFT_RIGHT_UNSIGNED(Category.PURE),
  /** An int to a long, by sign. */
  WIDEN(Category.PURE),
  /** An int to a long, with zeros. */
  WIDEN_UNSIGNED(Category.PURE),
  /** A long to an int. */
  NARROW(Category.PURE),
  /** Sign-extends the low 8 bits of an int. */
  TO_BYTE(Category.PURE),
  /** Sign-extends the low 16 bits of an int. */
  TO_SHORT(Category.PURE),
  /** To or from a floating-point kind, as a Java cast does. */
  CONVERT(Category.PURE),
  /** Left, right, the result if they meet the condition, and the result if not. Member: it. */
  SELECT(Category.PURE),
  /** A reference. Member: the internal name of a class. */
  INSTANCE_OF(Category.PURE),
  /** Arguments. Member: a {@link JvmMethod} that depends on nothing else and cannot fail. */
  MATH(Category.PURE),
  /** Lanes. It stands for a {@code v128} while a graph is built, and nothing takes it as input. */
  VECTOR(Category.PURE),

  /** Value: the index, not counting the instance. */
  PARAMETER(Category.READ),
  /** One input for each predecessor of the block. */
  PHI(Category.READ),
  /** A division that must stay below the guard on its divisor. */
  GUARDED_DIVIDE(Category.READ),
  GUARDED_REMAINDER(Category.READ),
  /** An object that is not null. Member: a {@link JvmField}. */
  GET_FIELD(Category.READ),
  /** An array, and an index that is in bounds. Member: the array's descriptor. */
  GET_ELEMENT(Category.READ),
  /** Member: the internal name of a class with a constructor of no parameters. */
  NEW(Category.READ),
  /** A length. Member: the descriptor of an array of longs or objects. */
  NEW_ARRAY(Category.READ),

  /** A base and a memory view. Value: the offset. Member: an {@link Access}. */
  LOAD(Category.EFFECT),
  /** A base, a value and a memory view. Value: the offset. Member: an {@link Access}. */
  STORE(Category.EFFECT),

  /** An object and a value. Member: a {@link JvmField}. */
  SET_FIELD(Category.EFFECT),
  /** An array, an index and a value. Member: the array's descriptor. */
  SET_ELEMENT(Category.EFFECT),
  /** Arguments. Member: a {@link JvmMethod} that traps or not by its arguments alone. */
  GUARD(Category.EFFECT),
  /** Arguments, with any receiver first. Member: a {@link JvmMethod}. */
  INVOKE(Category.EFFECT),
  /** The instance and arguments. Member: a {@link Routine}. */
  CALL(Category.EFFECT),
  /** A tree. Value: the variable that receives it. In tree form only. */
  ASSIGN(Category.EFFECT),

  GOTO(Category.EXIT),
  /** Left and right. Member: the {@link Condition} for going to the first successor. */
  IF(Category.EXIT),
  /** An int. Member: {@link Cases}. */
  SWITCH(Category.EXIT),
  /** Goes to the second successor if the block's last effect throws a guest exception. */
  CATCH(Category.EXIT),
  /** The result, if there is one. */
  RETURN(Category.EXIT),
  /** An exception or a trap. */
  THROW(Category.EXIT);

  /** How freely a node may be moved or removed. */
  public enum Category {
    /** Written out again at each use. */
    LEAF,
    /** Floats. */
    PURE,
    /** Pinned, but removed if unused. */
    READ,
    /** Pinned and kept. */
    EFFECT,
    /** Ends a block. */
    EXIT
  }

  private final Category category;

  Op(Category category) {
    this.category = category;
  }

  /** How freely nodes of this operation may be moved or removed. */
  public Category category() {
    return category;
  }

  /** Whether the two integer operands may be exchanged. */
  public boolean isCommutative() {
    return this == ADD || this == MULTIPLY || this == AND || this == OR || this == XOR;
  }
}
