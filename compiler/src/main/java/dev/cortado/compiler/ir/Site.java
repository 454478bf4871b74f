package dev.cortado.compiler.ir;

import org.jspecify.annotations.Nullable;

/** An instruction of the module, and the call that its function was inlined at. */
public record Site(int function, int offset, @Nullable Site caller) {}
