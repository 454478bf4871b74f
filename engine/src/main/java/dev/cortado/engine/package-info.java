/** Compiling and loading modules at run time, with a cache. */
package dev.cortado.engine;
