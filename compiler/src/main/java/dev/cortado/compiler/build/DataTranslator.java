package dev.cortado.compiler.build;

import dev.cortado.compiler.ir.Condition;
import dev.cortado.compiler.ir.GraphBuilder;
import dev.cortado.compiler.ir.Kind;
import dev.cortado.compiler.ir.Node;
import dev.cortado.compiler.ir.Op;
import dev.cortado.compiler.wasm.Instructions;
import dev.cortado.compiler.wasm.Opcode;
import java.util.function.BinaryOperator;

/** Hands each instruction that needs no function around it to the translator for its kind. */
final class DataTranslator {
  final GlobalTranslator globals;
  final TableTranslator tables;
  final HeapTranslator heap;
  private final Translation translation;
  private final NumericTranslator numbers;
  private final MemoryTranslator memories;
  private final VectorTranslator vectors;

  DataTranslator(Translation translation) {
    this.translation = translation;
    globals = new GlobalTranslator(translation);
    tables = new TableTranslator(translation);
    memories = new MemoryTranslator(translation);
    heap = new HeapTranslator(translation, tables, memories);
    numbers = new NumericTranslator(translation);
    vectors = new VectorTranslator(translation, memories);
  }

  void translate(Opcode opcode, Instructions code) {
    GraphBuilder g = translation.g;
    switch (opcode) {
      case NOP -> {}
      case DROP -> translation.pop();
      case SELECT, SELECT_TYPED -> select(translation.pop(), translation.pop(), translation.pop());
      case I32_CONST -> translation.push(g.constant(Kind.INT, code.value()));
      case I64_CONST -> translation.push(g.constant(Kind.LONG, code.value()));
      case F32_CONST -> translation.push(g.constant(Kind.FLOAT, code.value()));
      case F64_CONST -> translation.push(g.constant(Kind.DOUBLE, code.value()));
      case GLOBAL_GET -> translation.push(globals.get(code.index()));
      case GLOBAL_SET -> globals.set(code.index(), translation.pop());
      case MEMORY_SIZE, MEMORY_GROW, MEMORY_FILL, MEMORY_COPY, MEMORY_INIT, DATA_DROP ->
          memories.bulk(opcode, code);
      case TABLE_GET,
          TABLE_SET,
          TABLE_SIZE,
          TABLE_GROW,
          TABLE_FILL,
          TABLE_COPY,
          TABLE_INIT,
          ELEM_DROP ->
          tables.translate(opcode, code);
      default -> {
        if (opcode.isVector()) {
          vectors.translate(opcode, code);
        } else if (opcode.accessesMemory()) {
          memories.access(opcode, code);
        } else if (opcode.signature() != null) {
          numbers.translate(opcode);
        } else {
          heap.translate(opcode, code);
        }
      }
    }
  }

  private void select(Node condition, Node otherwise, Node then) {
    GraphBuilder g = translation.g;
    BinaryOperator<Node> choose =
        (first, second) -> g.select(Condition.NE, condition, g.i32(0), first, second);
    translation.push(
        then.op == Op.VECTOR
            ? translation.vectors.zip(Shape.I64X2, then, otherwise, choose)
            : choose.apply(then, otherwise));
  }
}
