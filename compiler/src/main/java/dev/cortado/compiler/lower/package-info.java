/** From SSA form to tree form: scheduling, expression trees and phi elimination. */
@NullMarked
package dev.cortado.compiler.lower;

import org.jspecify.annotations.NullMarked;
