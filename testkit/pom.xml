<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.loadstar</groupId>
    <artifactId>loadstar-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>loadstar-testkit</artifactId>
  <description>The contract that every backend inherits, and throwaway servers.</description>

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
      <artifactId>loadstar-migrations</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loadstar</groupId>
      <artifactId>loadstar-sources</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>com.networknt</groupId>
      <artifactId>json-schema-validator</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
