/**
 * What generated code calls, and the classes behind the public API. It is not for applications.
 *
 * <p>Compiled jars link against these names, so a change that old jars would notice needs a new
 * {@link dev.cortado.runtime.v1.Descriptor#VERSION}.
 */
@NullMarked
package dev.cortado.runtime.v1;

import org.jspecify.annotations.NullMarked;
