package dev.cortado.compiler.output;

import dev.cortado.compiler.emit.Bytecode;
import dev.cortado.compiler.ir.JvmField;
import dev.cortado.compiler.ir.JvmMethod;
import dev.cortado.compiler.ir.Routine;
import dev.cortado.compiler.plan.ModulePlan;
import dev.cortado.runtime.v1.ModuleInstance;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** Writes the module's subclass of {@link ModuleInstance}, with the fields that its code uses. */
public final class InstanceClass {
  private InstanceClass() {}

  /** Returns the class file. */
  public static byte[] write(
      ModulePlan plan, List<Bytecode> methods, Routine entrance, String entranceClass) {
    String name = plan.instanceClass();
    String base = JvmMethod.internalName(ModuleInstance.class);
    ClassWriter writer =
        ClassFiles.start(
            Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL | Opcodes.ACC_SYNTHETIC,
            name,
            base,
            ClassWriter.COMPUTE_MAXS);
    methods.parallelStream()
        .flatMap(method -> method.operands().stream())
        .filter(operand -> operand instanceof JvmField field && field.owner().equals(name))
        .distinct()
        .forEachOrdered(field -> ClassFiles.declare(writer, 0, (JvmField) field));
    ClassFiles.emptyConstructor(writer, base);
    ClassFiles.method(
        writer,
        Opcodes.ACC_PROTECTED,
        "create",
        "()L" + base + ";",
        code -> {
          code.visitTypeInsn(Opcodes.NEW, name);
          code.visitInsn(Opcodes.DUP);
          code.visitMethodInsn(Opcodes.INVOKESPECIAL, name, "<init>", "()V", false);
          code.visitInsn(Opcodes.ARETURN);
        });
    ClassFiles.method(
        writer,
        Opcodes.ACC_PROTECTED,
        "enter",
        "(II)V",
        code -> {
          code.visitVarInsn(Opcodes.ALOAD, 0);
          code.visitVarInsn(Opcodes.ILOAD, 2);
          code.visitVarInsn(Opcodes.ILOAD, 1);
          code.visitMethodInsn(
              Opcodes.INVOKESTATIC,
              entranceClass,
              entrance.name(),
              entrance.descriptor(name),
              false);
          code.visitInsn(Opcodes.RETURN);
        });
    return writer.toByteArray();
  }
}
