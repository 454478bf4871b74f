/**
 * What generated code calls, and the classes behind the public API. It is not for applications.
 *
 * <p>Compiled jars link against these names, so they may only be added to, with a new {@link
 * dev.cortado.runtime.v1.Descriptor#VERSION}.
 */
@NullMarked
package dev.cortado.runtime.v1;

import org.jspecify.annotations.NullMarked;
