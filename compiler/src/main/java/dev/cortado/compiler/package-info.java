/** The optimizing compiler from WebAssembly to JVM classes. */
package dev.cortado.compiler;
