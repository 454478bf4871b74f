/** The cortado command. */
package dev.cortado.cli;
