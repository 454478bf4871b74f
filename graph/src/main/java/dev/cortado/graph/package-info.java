/**
 * Dominators, loops, frequencies, scheduling, phi elimination and balanced partitioning over any
 * graph.
 */
package dev.cortado.graph;
