/** What compiled modules call and embedders touch. Depends on the JDK alone. */
package dev.cortado.runtime;
