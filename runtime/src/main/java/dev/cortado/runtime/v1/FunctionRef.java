package dev.cortado.runtime.v1;

import dev.cortado.runtime.FunctionType;
import dev.cortado.runtime.HeapType;
import dev.cortado.runtime.ValueType;
import dev.cortado.runtime.WasmFunction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function of an instance. An imported host function belongs to the instance that imports it. */
public final class FunctionRef implements WasmFunction {
  final ModuleInstance owner;
  final int index;
  final HeapType identity;
  final Descriptor.Signature signature;

  FunctionRef(ModuleInstance owner, int index, Descriptor.Signature signature) {
    this.owner = owner;
    this.index = index;
    this.identity = signature.identity();
    this.signature = signature;
  }

  @Override
  public FunctionType type() {
    return signature.type();
  }

  @Override
  public @Nullable Object call(@Nullable Object... arguments) {
    Values.unboxAll(type().parameters(), arguments, owner.numbers, owner.references);
    owner.callFromHost(index);
    List<ValueType> results = type().results();
    if (results.size() > 1) {
      return Values.boxAll(results, owner.numbers, owner.references);
    }
    return results.isEmpty()
        ? null
        : Values.box(results.get(0), owner.numbers, owner.references, 0);
  }

  @Override
  public long[] callRaw(long... arguments) {
    if (signature.hasReferences() || arguments.length != signature.parameterWidth()) {
      throw new IllegalArgumentException(
          "cannot call " + type() + " with " + arguments.length + " raw numbers");
    }
    long[] numbers = owner.numbers;
    for (int i = 0; i < arguments.length; i++) {
      numbers[i] = arguments[i];
    }
    owner.callFromHost(index);
    long[] results = new long[signature.resultWidth()];
    for (int i = 0; i < results.length; i++) {
      results[i] = numbers[i];
    }
    return results;
  }
}
