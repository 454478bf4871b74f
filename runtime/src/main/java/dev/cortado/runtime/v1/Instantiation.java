package dev.cortado.runtime.v1;

import dev.cortado.runtime.Extern;
import dev.cortado.runtime.ExternType;
import dev.cortado.runtime.FunctionType;
import dev.cortado.runtime.HostFunction;
import dev.cortado.runtime.Imports;
import dev.cortado.runtime.Limits;
import dev.cortado.runtime.LinkException;
import dev.cortado.runtime.WasmModule;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Links a fresh instance and initializes it, in the order that the specification gives. */
final class Instantiation {
  private final LoadedModule module;
  private final Descriptor descriptor;
  private final ModuleInstance instance;

  private final Map<String, @Nullable Object> typedHosts;

  Instantiation(
      LoadedModule module, ModuleInstance instance, Map<String, @Nullable Object> typedHosts) {
    this.typedHosts = typedHosts;
    this.module = module;
    this.descriptor = module.descriptor;
    this.instance = instance;
  }

  void run(Imports imports, Limits limits) {
    instance.prepare(module);
    for (int i = 0; i < descriptor.imports().size(); i++) {
      link(descriptor.imports().get(i), module.imports().get(i), imports);
    }
    allocate(limits);
    instance.function(descriptor.functions().length - 1).call();
    for (int i = 0; i < descriptor.elements().size(); i++) {
      int table = descriptor.elements().get(i).table();
      if (table != Descriptor.PASSIVE) {
        if (!descriptor.constantTables().get(table)) {
          instance.applyElements(i);
        }
        instance.dropElements(i);
      }
    }
    for (int i = 0; i < descriptor.data().size(); i++) {
      Descriptor.Data segment = descriptor.data().get(i);
      if (segment.memory() != Descriptor.PASSIVE) {
        byte[] bytes = segment.bytes();
        int offset = instance.offset(segment.offset());
        MemoryAccess.init(offset, 0, bytes.length, instance.memories[segment.memory()], bytes);
        instance.dropData(i);
      }
    }
    if (descriptor.start() >= 0) {
      int start = descriptor.start();
      instance.callFromHost(descriptor.functions()[start], start);
    }
    if (instance.export("_initialize") instanceof FunctionRef reactor
        && reactor.signature.parameterWidth() == 0
        && module.export("_start") == null) {
      reactor.call();
    }
  }

  private void link(Descriptor.Linkage linkage, WasmModule.Import wanted, Imports imports) {
    int index = linkage.index();
    if (linkage.space() == Descriptor.Space.FUNCTION
        && descriptor.typedImports().get(index)
        && typedHosts.get(linkage.module()) != null) {
      instance.typedHosts[index] = typedHosts.get(linkage.module());
      return;
    }
    Object offered = imports.resolve(wanted);
    if (offered == null) {
      throw new LinkException("unknown import " + wanted);
    }
    ExternType type = wanted.type();
    if (offered instanceof HostFunction function && type instanceof FunctionType) {
      instance.hostFunctions[index] = function;
    } else if (offered instanceof FunctionRef function
        && type instanceof FunctionType
        && function.identity.isSubtypeOf(descriptor.signatureOf(index).identity())) {
      instance.functions[index] = function;
    } else if (offered instanceof ReferenceTable table && fits(table.type(), type)) {
      instance.tables[index] = table;
    } else if (offered instanceof LinearMemory memory && fits(memory.type(), type)) {
      instance.memories[index] = memory;
    } else if (offered instanceof GlobalCell global && fits(global.type(), type)) {
      instance.globals[index] = global;
    } else if (offered instanceof ExceptionTag tag
        && type instanceof ExternType.OfTag
        && fits(tag, index)) {
      instance.tags[index] = tag;
    } else {
      throw wanted.mismatch(offered instanceof Extern extern ? extern.type() : "a host function");
    }
  }

  private static boolean fits(ExternType.OfTable offered, ExternType wanted) {
    return wanted instanceof ExternType.OfTable table
        && offered.is64() == table.is64()
        && offered.element().equals(table.element())
        && within(offered.minimum(), offered.maximum(), table.minimum(), table.maximum());
  }

  private static boolean fits(ExternType.OfMemory offered, ExternType wanted) {
    return wanted instanceof ExternType.OfMemory memory
        && offered.is64() == memory.is64()
        && within(offered.minimum(), offered.maximum(), memory.minimum(), memory.maximum());
  }

  private static boolean fits(ExternType.OfGlobal offered, ExternType wanted) {
    return wanted instanceof ExternType.OfGlobal global
        && offered.mutable() == global.mutable()
        && offered.value().isSubtypeOf(global.value())
        && (!global.mutable() || global.value().equals(offered.value()));
  }

  private boolean fits(ExceptionTag offered, int index) {
    Descriptor.Signature wanted = descriptor.signatures().get(descriptor.tags()[index]);
    return offered.identity == null
        ? offered.type().signature().equals(wanted.type())
        : offered.identity.equals(wanted.identity());
  }

  private static boolean within(long minimum, long maximum, long least, long most) {
    return Long.compareUnsigned(minimum, least) >= 0 && Long.compareUnsigned(maximum, most) <= 0;
  }

  /** Creates all that was not imported. */
  private void allocate(Limits limits) {
    Allowance elements = new Allowance(limits.tableElements());
    for (int i = 0; i < instance.tables.length; i++) {
      if (instance.tables[i] == null) {
        instance.tables[i] = new ReferenceTable(descriptor.tables().get(i), elements);
      }
    }
    Allowance bytes = new Allowance(limits.memoryBytes());
    for (int i = 0; i < instance.memories.length; i++) {
      if (instance.memories[i] == null) {
        instance.memories[i] = new LinearMemory(descriptor.memories().get(i), bytes);
      }
    }
    if (instance.memories.length > 0) {
      instance.memories[0].mirrorIn(instance);
    }
    for (int i = 0; i < instance.globals.length; i++) {
      if (instance.globals[i] == null) {
        instance.globals[i] = new GlobalCell(descriptor.globals().get(i));
      }
    }
    for (int i = 0; i < instance.tags.length; i++) {
      if (instance.tags[i] == null) {
        Descriptor.Signature signature = descriptor.signatures().get(descriptor.tags()[i]);
        instance.tags[i] = new ExceptionTag(signature.type(), signature.identity());
      }
    }
  }
}
