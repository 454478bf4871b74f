/** Builds SSA graphs: from WebAssembly code, with inlining and jump threading, and for all glue. */
@NullMarked
package dev.cortado.compiler.build;

import org.jspecify.annotations.NullMarked;
