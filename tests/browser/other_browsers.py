"""Starts Firefox and WebKit through Selenium, with the drivers on the PATH and no way out of this machine."""

import os
import shutil
import subprocess
import threading
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.common.proxy import Proxy
from selenium.webdriver.support.expected_conditions import presence_of_element_located
from selenium.webdriver.support.wait import WebDriverWait
from urllib3.exceptions import HTTPError

from tests.servers import empty_mirror


def installed(program):
    """Given a driver's path, Selenium does not go looking for one to download."""
    return shutil.which(program) or pytest.skip(f"needs {program}: see scripts/install_browsers.sh")


def dead_end():
    """A proxy that refuses everything, for whatever a browser asks of any host but this one."""
    address = empty_mirror().removeprefix("http://")
    return Proxy({"httpProxy": address, "sslProxy": address, "noProxy": ["127.0.0.1"]})


@contextmanager
def firefox():
    service = webdriver.FirefoxService(installed("geckodriver"))
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    options.proxy = dead_end()
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.failover_direct", False)
    options.set_preference("network.proxy.allow_bypass", False)
    # Processes that are started ahead of need would cost more than the page under test.
    options.set_preference("dom.ipc.processPrelaunch.enabled", False)
    with webdriver.Firefox(options, service) as driver:
        yield driver


def started_webkit(options, path, environment, tries=3):
    """On a busy machine, about one start in 100 never answers, before any page is opened."""
    service = webdriver.WebKitGTKService(path, env=environment)
    patience = threading.Timer(30, lambda: service.process.kill())
    patience.start()
    try:
        return webdriver.WebKitGTK(options, service)
    except HTTPError:
        if tries == 1:
            raise
    finally:
        patience.cancel()
    return started_webkit(options, path, environment, tries - 1)


@contextmanager
def webkit():
    """WebKitGTK has Safari's engine. It has no headless mode, so it gets a screen of its own."""
    path, command = installed("WebKitWebDriver"), [installed("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen([*command, "-screen", "0", "1440x1000x24"], stdout=subprocess.PIPE) as screen:
        try:
            environment = os.environ | {
                "DISPLAY": f":{int(screen.stdout.readline())}",
                "GDK_BACKEND": "x11",
                "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # with no GPU, it would emulate one
            }
            options = webdriver.WebKitGTKOptions()
            options.proxy = dead_end()
            with started_webkit(options, path, environment) as driver:
                yield driver
        finally:
            screen.terminate()


class Part:
    """An element, with the few methods of a Playwright locator that a participant's hands call."""

    def __init__(self, driver, by, value):
        self._driver, self._address = driver, (by, value)

    def count(self):
        return len(self._driver.find_elements(*self._address))

    def wait_for(self):
        return WebDriverWait(self._driver, 30, 0.02).until(presence_of_element_located(self._address))

    def bounding_box(self):
        return self._driver.execute_script(
            "return arguments[0].getBoundingClientRect().toJSON()", self.wait_for()
        )

    def click(self):
        self.wait_for().click()

    def fill(self, text):
        self.wait_for().send_keys(text)


class Page:
    """A window, with as little of Playwright's page, so that the same hands serve in every browser."""

    def __init__(self, driver):
        self._driver = driver
        self.mouse = self.keyboard = self

    def locator(self, selector):
        return Part(self._driver, By.CSS_SELECTOR, selector)

    def get_by_role(self, role, name, exact):
        return Part(self._driver, By.XPATH, f'//{role}[. = "{name}"]')

    def get_by_text(self, text):
        return Part(self._driver, By.XPATH, f'//p[contains(., "{text}")]')

    def click(self, x, y):
        actions = ActionBuilder(self._driver, duration=0)
        actions.pointer_action.move_to_location(round(x), round(y)).click()
        actions.perform()

    def insert_text(self, text):
        self._driver.switch_to.active_element.send_keys(text)
