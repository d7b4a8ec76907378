@echo off
rem Belay's window and command line, on the Node inside Electron.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\Belay.exe" "%~dp0..\resources\app.asar\bin\belay.mjs" %*
exit /b %errorlevel%
