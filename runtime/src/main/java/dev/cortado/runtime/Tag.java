package dev.cortado.runtime;

import dev.cortado.runtime.v1.ExceptionTag;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What tells one kind of {@link GuestException} from another. Each tag is distinct. */
public interface Tag extends Extern {
  /** A new tag for instances to import. */
  static Tag create(ValueType... payload) {
    return new ExceptionTag(new FunctionType(List.of(payload), List.of()), null);
  }

  @Override
  ExternType.OfTag type();

  /** An exception that a host function can throw for the guest to catch. */
  GuestException exception(@Nullable Object... payload);
}
