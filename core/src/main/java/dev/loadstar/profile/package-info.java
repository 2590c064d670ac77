/** What the sources hold, and how far the model's claims about them are true. */
@NullMarked
package dev.loadstar.profile;

import org.jspecify.annotations.NullMarked;
