@echo off
rem Runs Cortado. JAVA_HOME picks the JDK, and CORTADO_JAVA_OPTS adds JVM options.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
"%JAVA%" -Xlog:disable -Xlog:all=warning:stderr %CORTADO_JAVA_OPTS% -jar "%~dp0..\cortado.jar" %*
