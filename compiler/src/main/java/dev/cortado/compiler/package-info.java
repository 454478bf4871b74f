/**
 * The compiler. {@link dev.cortado.compiler.ModuleCompiler} drives it, and {@link
 * dev.cortado.compiler.Pipeline} lists what happens to each routine.
 */
@NullMarked
package dev.cortado.compiler;

import org.jspecify.annotations.NullMarked;
