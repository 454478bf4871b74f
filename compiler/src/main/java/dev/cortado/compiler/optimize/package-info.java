/** Passes over SSA form. */
@NullMarked
package dev.cortado.compiler.optimize;

import org.jspecify.annotations.NullMarked;
