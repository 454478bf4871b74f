/** Decisions about a whole module that are made before any function is compiled. */
@NullMarked
package dev.cortado.compiler.plan;

import org.jspecify.annotations.NullMarked;
