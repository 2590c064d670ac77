/** Documents from Elasticsearch and OpenSearch. */
@NullMarked
package dev.loadstar.sources.elasticsearch;

import org.jspecify.annotations.NullMarked;
