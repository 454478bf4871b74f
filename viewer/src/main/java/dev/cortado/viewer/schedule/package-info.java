/** Schedules a dumped graph with the compiler's own engines, behind an adapter for each dialect. */
@NullMarked
package dev.cortado.viewer.schedule;

import org.jspecify.annotations.NullMarked;
