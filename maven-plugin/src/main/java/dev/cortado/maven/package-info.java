/** The Maven plugin. */
@NullMarked
package dev.cortado.maven;

import org.jspecify.annotations.NullMarked;
