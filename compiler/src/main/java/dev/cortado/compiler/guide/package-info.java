/**
 * Profiles as the compiler sees them: where instrumented code counts ({@code CounterPlan}), and
 * what the counts say about a module ({@link dev.cortado.compiler.guide.Guide}).
 */
package dev.cortado.compiler.guide;
