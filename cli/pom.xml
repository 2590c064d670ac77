<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.loadstar</groupId>
    <artifactId>loadstar-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>loadstar-cli</artifactId>
  <description>The command line and the distribution.</description>

  <dependencies>
    <dependency>
      <groupId>dev.loadstar</groupId>
      <artifactId>loadstar-core</artifactId>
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
      <groupId>dev.loadstar</groupId>
      <artifactId>loadstar-backend-sqlite</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loadstar</groupId>
      <artifactId>loadstar-backend-duckdb</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loadstar</groupId>
      <artifactId>loadstar-backend-postgres</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>me.tongfei</groupId>
      <artifactId>progressbar</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.loadstar</groupId>
      <artifactId>loadstar-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
