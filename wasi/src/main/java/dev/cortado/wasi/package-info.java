/** WASI preview 1 on java.nio.file. */
package dev.cortado.wasi;
