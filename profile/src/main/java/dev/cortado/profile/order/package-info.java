/** Orders the functions of a native binary from LLVM's temporal profiles. */
@NullMarked
package dev.cortado.profile.order;

import org.jspecify.annotations.NullMarked;
