<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.loadstar</groupId>
    <artifactId>loadstar-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>loadstar-backend-trino</artifactId>
  <description>Trino with Iceberg as a warehouse.</description>

  <dependencies>
    <dependency>
      <groupId>dev.loadstar</groupId>
      <artifactId>loadstar-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loadstar</groupId>
      <artifactId>loadstar-shadow</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loadstar</groupId>
      <artifactId>loadstar-duckdb-rows</artifactId>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>io.trino</groupId>
      <artifactId>trino-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loadstar</groupId>
      <artifactId>loadstar-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.loadstar</groupId>
      <artifactId>loadstar-core</artifactId>
      <type>test-jar</type>
    </dependency>
  </dependencies>
</project>
