/** Lays graphs out, and writes them into one self-contained page. */
@NullMarked
package dev.cortado.viewer.page;

import org.jspecify.annotations.NullMarked;
