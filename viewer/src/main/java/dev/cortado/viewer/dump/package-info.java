/** Graphs that compilers have dumped: HotSpot's IGV XML, Graal's BGV, and our own. */
@NullMarked
package dev.cortado.viewer.dump;

import org.jspecify.annotations.NullMarked;
