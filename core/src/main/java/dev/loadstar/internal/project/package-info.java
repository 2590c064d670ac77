/** What stands behind the public types: a project with its settings, and the readers of its warehouse. */
@NullMarked
package dev.loadstar.internal.project;

import org.jspecify.annotations.NullMarked;
