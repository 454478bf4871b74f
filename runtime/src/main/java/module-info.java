/** What compiled modules need to run, and what embedders program against. */
module dev.cortado.runtime {
  requires static org.jspecify;

  exports dev.cortado.runtime;

  // For generated code, and for no other.
  exports dev.cortado.runtime.v1;
}
