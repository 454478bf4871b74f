/** The front end: decodes and validates WebAssembly 3.0 binaries, and the legacy {@code try}. */
@NullMarked
package dev.cortado.compiler.wasm;

import org.jspecify.annotations.NullMarked;
