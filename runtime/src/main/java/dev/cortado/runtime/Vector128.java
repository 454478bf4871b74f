package dev.cortado.runtime;

/**
 * A {@code v128} value as two little-endian halves: lane 0 is in the lowest bits of {@code low}.
 */
public record Vector128(long low, long high) {}
