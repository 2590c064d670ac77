/** What a build tells: its progress while it runs, and its ledger at the end. */
@NullMarked
package dev.loadstar.ledger;

import org.jspecify.annotations.NullMarked;
