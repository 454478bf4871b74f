package dev.cortado.wasi;

import java.io.OutputStream;
import java.nio.channels.WritableByteChannel;
import org.jspecify.annotations.Nullable;

/** Where standard output or error goes: a stream, a channel, or nowhere. */
record Sink(@Nullable OutputStream stream, @Nullable WritableByteChannel channel) {
  static final Sink NOWHERE = new Sink(null, null);
}
