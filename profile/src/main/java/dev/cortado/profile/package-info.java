/** pprof profiles, their call graph, and temporal traces. */
package dev.cortado.profile;
