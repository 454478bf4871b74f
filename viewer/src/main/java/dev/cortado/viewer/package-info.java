/** Readers, schedules and views of compiler graphs. */
package dev.cortado.viewer;
