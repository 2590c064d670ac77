/** Random stars, deliveries and questions, each held to an answer that is worked out another way. */
@NullMarked
package dev.loadstar.testkit.property;

import org.jspecify.annotations.NullMarked;
